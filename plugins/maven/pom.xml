<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>heddle</groupId>
    <artifactId>heddle-plugins</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>heddle-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>Heddle</name>
  <description>Checks every schedule of a Maven module's tests</description>

  <prerequisites>
    <maven>3.6.3</maven>
  </prerequisites>

  <dependencies>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.6.3</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>3.15.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.sourceDirectory}</root>
                <root>${build-tools}/java</root>
              </compileSourceRoots>
              <!-- The extension, and the stand-in for its interface. -->
              <excludes>
                <exclude>**/Describer.java</exclude>
                <exclude>org/**</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.15.1</version>
        <configuration>
          <goalPrefix>heddle</goalPrefix>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
